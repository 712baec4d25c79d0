"""Create the job queue."""

from pathlib import Path

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.execute(sa.text(Path(__file__).with_suffix(".sql").read_text("utf-8")))
