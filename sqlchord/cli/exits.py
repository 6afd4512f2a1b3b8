"""Exit codes. A script can tell every outcome apart without reading the output."""

from sqlchord.core.answers import Status

# A flag, setting, pack or file is at fault, and nothing ran.
USAGE = 2
# An evaluation ran, and missed a threshold.
BELOW_THRESHOLD = 7

BY_STATUS = {
    Status.ANSWERED: 0,
    Status.FAILED: 1,
    Status.NEEDS_CLARIFICATION: 3,
    Status.UNANSWERABLE: 4,
    Status.NEEDS_MODEL: 5,
    Status.REFUSED: 6,
}
