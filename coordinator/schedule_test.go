package coordinator

import (
	"context"
	"errors"
	"log/slog"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

func TestEveryNightHasOneRunWhenTheClocksChange(t *testing.T) {
	schedule, err := ParseSchedule("0 2 * * *", "Europe/Berlin")
	require.NoError(t, err)
	at := time.Date(2025, 12, 31, 12, 0, 0, 0, time.UTC)
	for day := 1; day <= 365; day++ {
		at = schedule.Next(at)
		require.Equal(t, day, at.YearDay(), at)
		require.Contains(t, []int{2, 3}, at.Hour())
	}
}

func TestABadScheduleIsNamed(t *testing.T) {
	for _, bad := range [][3]string{{"0 2 * *", "UTC", "five fields"}, {"0 2 30 2 *", "UTC", "no day"}, {"0 2 * * *", "Mars/Olympus", "--timezone"}} {
		_, err := ParseSchedule(bad[0], bad[1])
		require.ErrorContains(t, err, bad[2])
	}
}

func TestAFailedOrLongNightDoesNotStopTheNext(t *testing.T) {
	schedule, err := ParseSchedule("0 2 * * *", "UTC")
	require.NoError(t, err)
	synctest.Test(t, func(t *testing.T) {
		ctx, stop := context.WithCancel(t.Context())
		var starts []string
		schedule.Keep(ctx, slog.New(slog.DiscardHandler), func() error {
			switch starts = append(starts, time.Now().UTC().Format("Jan 2 15:04")); len(starts) {
			case 1:
				return errors.New("the export was truncated")
			case 2:
				time.Sleep(30 * time.Hour)
			default:
				stop()
			}
			return nil
		})
		require.Equal(t, []string{"Jan 1 02:00", "Jan 2 02:00", "Jan 4 02:00"}, starts)
	})
}
