version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - gocheckcompilerdirectives
    - gocritic
    - intrange
    - makezero
    - modernize
    - nolintlint
    - reassign
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    depguard:
      rules:
        server-is-below-app:
          files: ["${base-path}/server/**"]
          deny:
            - { pkg: htmlclay/app, desc: imports run from app to server to wire }
        wire-stands-alone:
          files: ["${base-path}/wire/**"]
          deny:
            - { pkg: htmlclay/app, desc: imports run from app to server to wire }
            - { pkg: htmlclay/server, desc: imports run from app to server to wire }
        assets-is-a-leaf:
          files: ["${base-path}/assets/**"]
          deny:
            - { pkg: htmlclay/app, desc: assets is a leaf }
            - { pkg: htmlclay/server, desc: assets is a leaf }
            - { pkg: htmlclay/wire, desc: assets is a leaf }
        echo-at-the-edge:
          files: ["$all", "!${base-path}/server/*.go"]
          deny:
            - { pkg: github.com/labstack/echo, desc: only package server knows Echo }
        systray-at-the-edge:
          files: ["$all", "!${base-path}/app/tray/*.go"]
          deny:
            - { pkg: fyne.io/systray, desc: only app/tray knows systray }
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]
    rules:
      - path: _test\.go
        linters: [bodyclose, unparam]

formatters:
  enable: [gofumpt, goimports]
  settings:
    gofumpt:
      module-path: htmlclay
    goimports:
      local-prefixes: [htmlclay]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

run:
  allow-serial-runners: true
