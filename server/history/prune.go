package history

import "time"

// Retention: a version stays while either rule covers it.
const (
	keepNewest = 20
	keepFor    = 60 * 24 * time.Hour
)

// prune drops the oldest versions that retention no longer covers. One with a
// damaged label goes with the next one that is dropped.
func (f *file) prune(now time.Time) {
	oldest := max(numberOf(f.labels.First()), f.first)
	keep, protected := oldest, -1
	for number := oldest; number < f.last; number++ {
		l, ok := f.label(number)
		if !ok {
			continue
		}
		if now.Sub(l.Time) <= keepFor {
			break
		}
		if protected < 0 {
			protected = f.oldestProtected()
		}
		if number >= protected {
			break
		}
		keep = number + 1
	}
	for number := oldest; number < keep; number++ {
		f.labels.Delete(key(number))
	}
	if keep > oldest {
		f.dropRecordsBefore(keep)
	}
}

// oldestProtected is the number from which all versions stay whatever their age, or 0 if all do.
func (f *file) oldestProtected() int {
	shown := 0
	for number := f.last; number >= f.first; number-- {
		if l, ok := f.label(number); ok && !l.Hidden && !l.Lost {
			shown++
		}
		if shown == keepNewest {
			return number
		}
	}
	return 0
}

// dropRecordsBefore deletes the records and blobs that neither this version nor a later one needs.
func (f *file) dropRecordsBefore(number int) {
	kept, err := f.record(number)
	if err != nil {
		return // They go with a later version.
	}
	for ; f.first < number-kept.depth; f.first++ {
		if r, err := f.record(f.first); err == nil && r.blob != 0 {
			f.root.Bucket(blobsBucket).Delete(key(r.blob))
		}
		f.records.Delete(key(f.first))
	}
}
