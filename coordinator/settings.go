package coordinator

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"aspectmill/results"
	"aspectmill/schemas"
)

// oneNight lists the settings that speak of one run only. They are neither inherited nor compared.
var oneNight = []string{"ingest.append", "ingest.accept_loss", "retrain"}

// InheritSettings gives each setting that is at its default the value that the output's last run had.
func (c *Config) InheritSettings(ctx context.Context) error {
	last, err := results.Open(ctx, c.Out)
	if lost, isLost := errors.AsType[results.LostRunError](err); isLost && c.Ingest.AcceptLoss && lost.Sound != nil {
		last, err = lost.Sound, nil
	}
	if errors.Is(err, results.ErrNoRun) {
		return nil // the run says what is wrong
	} else if err != nil {
		return err
	}
	changes, err := c.changesFrom(last.Settings)
	if err != nil {
		return err
	}
	defaults := DefaultConfig().byPath()
	for _, change := range changes {
		if !reflect.DeepEqual(change.After, defaults[change.Setting]) {
			continue
		}
		value := change.Before
		for _, name := range slices.Backward(strings.Split(change.Setting, ".")) {
			value = map[string]any{name: value}
		}
		if err := recode(value, &c.Settings); err != nil {
			return err
		}
	}
	return nil
}

// changesFrom returns how the settings differ from those in a manifest. One that the manifest lacks was at its default.
func (s Settings) changesFrom(recorded json.RawMessage) (changes []schemas.SettingChange, err error) {
	last := DefaultConfig().Settings
	if err := json.Unmarshal(recorded, &last); err != nil {
		return nil, fmt.Errorf("read the last run's settings: %w", err)
	}
	before, after := last.byPath(), s.byPath()
	paths := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		if !slices.Contains(oneNight, path) && !reflect.DeepEqual(before[path], after[path]) {
			changes = append(changes, schemas.SettingChange{Setting: path, Before: before[path], After: after[path]})
		}
	}
	return changes, nil
}

// byPath returns each setting under its path in run.json, such as "pairs.extractor". What a user's
// file or list gives, such as a lexicon, has no parts among the defaults, and so stays one setting.
func (s Settings) byPath() map[string]any {
	var tree, defaults map[string]any
	_, _ = recode(s, &tree), recode(DefaultConfig().Settings, &defaults) // Validate refuses what JSON cannot hold
	settings := map[string]any{}
	var walk func(prefix string, tree, defaults map[string]any)
	walk = func(prefix string, tree, defaults map[string]any) {
		for name, value := range tree {
			group, _ := value.(map[string]any)
			if parts, isGroup := defaults[name].(map[string]any); isGroup {
				walk(prefix+name+".", group, parts)
			} else {
				settings[prefix+name] = value
			}
		}
	}
	walk("", tree, defaults)
	return settings
}

func recode(from, into any) error {
	data, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

// anchorFiles makes the paths in the settings absolute, so that a run that inherits them finds
// them from any folder. The other files that flags name are in the settings whole.
func (s *Settings) anchorFiles() {
	vectors := &s.Categories.Vectors
	vectors.From = slices.Clone(vectors.From)
	paths := []*string{&s.Tagger, &s.Ratings.Encoder, &vectors.File}
	for i := range vectors.From {
		paths = append(paths, &vectors.From[i])
	}
	for _, path := range paths {
		if _, err := os.Stat(*path); err == nil { // and so not a model's name or an s3:// address
			if absolute, err := filepath.Abs(*path); err == nil {
				*path = absolute
			}
		}
	}
}
