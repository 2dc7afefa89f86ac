"""What a fifth edition piece offers the autoplayer."""

from rules.systems.fifth.autoplay.tactician import FifthTactician

TACTICIAN = FifthTactician
