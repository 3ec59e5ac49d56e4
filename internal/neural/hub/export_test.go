package hub

import "time"

func init() { stallTime, firstWait = time.Second, time.Millisecond }
