package schemas

import "time"

// RunIDLayout is the time layout of a run's id. Ids sort as the runs were published.
const RunIDLayout = "20060102T150405.000Z"

// IsRunID reports whether a name has the form of a run's id.
func IsRunID(name string) bool {
	started, err := time.Parse(RunIDLayout, name)
	return err == nil && started.Format(RunIDLayout) == name
}

// DeltaDays is how long gc keeps a run's JournalEntry, and so how far a warehouse may fall behind.
const DeltaDays = 90

// JournalEntry is the second record of a finished run, beside its run.json. It outlives the run's
// folder, so all that it keeps from gc for long is the delta's bare review ids.
type JournalEntry struct {
	Run      string    `json:"run"`
	Previous string    `json:"previous,omitempty"`
	Finished time.Time `json:"finished"`

	Delta      []Blob `json:"delta,omitempty"`       // the Parquet files of its delta table
	FullReload bool   `json:"full_reload,omitempty"` // there are none, as that table is no guide to what changed

	// gc keeps these blobs for the latest run only.
	Manifest Blob `json:"manifest"` // a copy of run.json
	State    Blob `json:"state"`    // as gc last left it
}

// JournalKey is where a run's JournalEntry lies.
func JournalKey(run string) string { return JournalFolder + run + ".json" }

// SettingChange is a setting that differs from the run before, by its path in the manifest's settings.
type SettingChange struct {
	Setting string `json:"setting"`
	Before  any    `json:"before"`
	After   any    `json:"after"`
}
