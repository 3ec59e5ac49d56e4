package coordinator

import (
	"context"
	"fmt"
	"log/slog"
	"time"
	_ "time/tzdata" // containers often lack the zones

	"github.com/robfig/cron/v3"
)

// Schedule is when to run.
type Schedule struct {
	cron cron.Schedule
	zone *time.Location
}

// ParseSchedule reads a cron expression, which goes by the clocks of a zone such as
// Europe/Berlin or, given "Local", by this machine's.
func ParseSchedule(expression, zoneName string) (Schedule, error) {
	zone, err := time.LoadLocation(zoneName)
	if err != nil {
		return Schedule{}, fmt.Errorf("--timezone: %w; give a name such as Europe/Berlin", err)
	}
	parsed, err := cron.ParseStandard(expression)
	if err != nil {
		return Schedule{}, fmt.Errorf(`--schedule: %w; give five fields, as in "0 2 * * *"`, err)
	}
	if spec, ok := parsed.(*cron.SpecSchedule); ok {
		if spec.Location != time.Local { // the expression began with CRON_TZ=
			zone = spec.Location
		}
		spec.Location = time.UTC
	}
	if parsed.Next(time.Now()).IsZero() {
		return Schedule{}, fmt.Errorf("--schedule %q names no day that exists", expression)
	}
	return Schedule{parsed, zone}, nil
}

// Next returns the first time after now. It steps through the readings of a wall clock, since cron
// would skip a run at 02:00 on the night that clocks go forward, and repeat it when they go back.
func (s Schedule) Next(now time.Time) time.Time {
	for wall := sameReading(now.In(s.zone), time.UTC); ; {
		wall = s.cron.Next(wall)
		if next := sameReading(wall, s.zone); next.After(now) {
			return next
		}
	}
}

func sameReading(t time.Time, zone *time.Location) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), 0, zone)
}

// Keep calls run at each time until ctx ends. A time that passes during a run is skipped, and a
// run that fails does not stop the next.
func (s Schedule) Keep(ctx context.Context, log *slog.Logger, run func() error) {
	for {
		next := s.Next(time.Now())
		log.Info("waiting for the next run", "at", next.Format(time.RFC3339))
		for time.Now().Before(next) { // in short waits, as a timer stands still while a laptop sleeps
			select {
			case <-ctx.Done():
				return
			case <-time.After(min(time.Until(next), time.Minute)):
			}
		}
		if err := run(); ctx.Err() != nil {
			return
		} else if err != nil {
			log.Error("the run failed, and the last results stay in place", "error", err)
		}
	}
}
