package server

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"slices"
	"strconv"

	"htmlclay/server/workspace"
)

// FirstPort is the port that a first run tries first.
const FirstPort = 1212

var usualPorts = []int{FirstPort, 4545, 9797, 3434, 1111}

// listen binds the port of the last run, or else the first free one, and notes it in s.
func listen(s *workspace.Settings) ([]net.Listener, error) {
	kept := s.Sites.Port()
	ports := slices.Clone(usualPorts)
	if kept > 0 {
		ports = slices.Insert(ports, 0, kept)
	}
	for range 20 {
		ports = append(ports, 10000+rand.N(22768))
	}
	var errs []error
	for _, port := range ports {
		listeners, err := listenOnLoopback(port)
		if err != nil {
			errs = append(errs, err)
			continue
		}
		s.Port = port
		if kept > 0 && port != kept {
			s.Problems = append(s.Problems, fmt.Sprintf("Port %d is taken, so this run uses port %d and older tabs can't reach it. Free port %[1]d and restart htmlclay.", kept, port))
			return listeners, nil
		}
		if err := s.Sites.SetPort(port); err != nil {
			s.Problems = append(s.Problems, "The port can't be remembered: "+err.Error())
		}
		return listeners, nil
	}
	return nil, fmt.Errorf("no port is free: %w", errs[0])
}

// listenOnLoopback binds both loopback addresses, since browsers try either for *.localhost.
func listenOnLoopback(port int) ([]net.Listener, error) {
	v4, err := net.Listen("tcp4", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return nil, err
	}
	v6, err := net.Listen("tcp6", net.JoinHostPort("::1", strconv.Itoa(port)))
	if err == nil {
		return []net.Listener{v4, v6}, nil
	}
	// If some other port can be bound, IPv6 works and this one is another server's.
	if probe, probeErr := net.Listen("tcp6", "[::1]:0"); probeErr == nil {
		return nil, errors.Join(err, probe.Close(), v4.Close())
	}
	return []net.Listener{v4}, nil
}
