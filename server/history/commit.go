package history

// Commit appends entries and sets the note, if there is one.
func (s *Store) Commit(path string, previous []byte, note *[]byte, entries ...Entry) error {
	if err := s.Append(path, previous, entries...); err != nil || note == nil {
		return err
	}
	return s.SetNote(path, *note)
}
