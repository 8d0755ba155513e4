package record

import "time"

const (
	// Snapshots that stay are spaced to cost about snapshotBytesPerTick, within these bounds on a seek.
	snapshotBytesPerTick = 16
	minSnapshotTicks     = 600
	maxSnapshotTicks     = 18000

	// An interim snapshot is due once the ticks since the last have taken maxReplay, and a second
	// more for each bytesPerReplaySecond of a world, which takes a while to write itself.
	maxReplay            = 3 * time.Second
	bytesPerReplaySecond = 64 << 20

	// maxWaitingWorldBytes is how far the disk may be behind when a snapshot falls due.
	maxWaitingWorldBytes = 16 << 20
)

// schedule says when a snapshot is due. One that stays serves seeks; an interim one keeps a resume
// short, and gives way to the next, so that slow ticks make no file larger.
type schedule struct {
	// keptTick is that of the last snapshot that stays.
	keptTick int64
	// work is the time that ticks have taken since the last of either kind, and worldBytes its size.
	work       time.Duration
	worldBytes int
}

func (s *schedule) due(tick int64, disk progress) bool {
	if disk.fileFull {
		return disk.worldBytes == 0
	}
	return disk.worldBytes <= maxWaitingWorldBytes && (s.spacingPassed(tick, disk) || s.replayIsLong())
}

func (s *schedule) spacingPassed(tick int64, disk progress) bool {
	return tick-s.keptTick >= min(max(int64(disk.packedBytes/snapshotBytesPerTick), minSnapshotTicks), maxSnapshotTicks)
}

func (s *schedule) replayIsLong() bool {
	return s.work >= maxReplay+time.Duration(s.worldBytes/bytesPerReplaySecond)*time.Second
}

// take notes a snapshot, and decides its kind.
func (s *schedule) take(next *newSnapshot, disk progress) {
	tick := next.checkpoint.State.Tick
	next.interim = next.continues && s.replayIsLong() && !s.spacingPassed(tick, disk) && !disk.fileFull
	if !next.interim {
		s.keptTick = tick
	}
	s.work, s.worldBytes = 0, next.world.Size()
}
