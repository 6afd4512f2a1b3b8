"""The queues, and who goes first in them."""

from sqlchord.core.audit.trace import STAGES

# The short tasks between the stages. Every worker serves this queue.
GLUE = "glue"
# Where another system sends `sqlchord.ask`. Every worker of a fleet serves it too.
ASK = "sqlchord"
QUEUES = (*STAGES, GLUE, ASK)

# On Redis the lower number goes first, in steps of 0, 3, 6 and 9.
INTERACTIVE_PRIORITY = 0
BATCH_PRIORITY = 6

# The header that says when a message was made.
SENT_AT = "sqlchord_sent_at"


def task_name(task: str) -> str:
    return f"sqlchord.{task}"


def queue_of(task: str) -> str:
    return task if task in STAGES else GLUE
