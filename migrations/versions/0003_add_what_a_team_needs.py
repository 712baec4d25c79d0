"""Add what a team needs."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0003"
down_revision = "0002"

RATINGS = [
    (
        "autobiographical",
        "episodic_richness",
        "How strongly the whole account evokes being there again.",
        0,
        6,
    ),
    ("autobiographical", "place", "How exactly the event is located.", 0, 3),
    ("autobiographical", "time", "How exactly the event is dated.", 0, 3),
    (
        "autobiographical",
        "perception",
        "How vivid the sights, sounds and other sensations are.",
        0,
        3,
    ),
    (
        "autobiographical",
        "emotion",
        "How fully the feelings and thoughts of the time come across.",
        0,
        3,
    ),
    (
        "autobiographical",
        "time_integration",
        "How well the event is tied to what came before and after.",
        0,
        3,
    ),
    (
        "motivational",
        "cultivating_change_talk",
        "How far the counsellor draws out the client's own case for change.",
        1,
        5,
    ),
    (
        "motivational",
        "softening_sustain_talk",
        "How far the counsellor avoids dwelling on reasons not to change.",
        1,
        5,
    ),
    (
        "motivational",
        "partnership",
        "How far the client is treated as the expert on their own change.",
        1,
        5,
    ),
    (
        "motivational",
        "empathy",
        "How well the counsellor grasps the client's view, or tries to.",
        1,
        5,
    ),
]
"""What the built-in codebooks gain."""


def upgrade() -> None:
    op.create_table(
        "backups",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("begun_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_backups")),
    )
    op.create_table(
        "deletions",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("study_id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column(
            "kind",
            sa.Enum(
                "coding",
                "narratives",
                "participant",
                "code",
                "rating",
                name="kind",
                native_enum=False,
                length=32,
            ),
            nullable=False,
        ),
        sa.Column("details", postgresql.JSONB(astext_type=sa.Text()), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.ForeignKeyConstraint(
            ["study_id"], ["studies.id"], name=op.f("fk_deletions_study_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["user_id"],
            ["users.id"],
            name=op.f("fk_deletions_user_id"),
            initially="DEFERRED",
            deferrable=True,
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_deletions")),
    )
    op.create_index(op.f("ix_deletions_study_id"), "deletions", ["study_id"], unique=False)
    op.create_index(op.f("ix_deletions_user_id"), "deletions", ["user_id"], unique=False)
    op.create_table(
        "draws",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("study_id", sa.Integer(), nullable=False),
        sa.Column(
            "sample",
            sa.Enum("check_sample", "double_coding", name="sample", native_enum=False, length=32),
            nullable=False,
        ),
        sa.Column("percent", sa.Integer(), nullable=False),
        sa.Column("seed", sa.Integer(), nullable=False),
        sa.Column("pool", postgresql.ARRAY(sa.Integer()), nullable=False),
        sa.Column("chosen", postgresql.ARRAY(sa.Integer()), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.ForeignKeyConstraint(
            ["study_id"], ["studies.id"], name=op.f("fk_draws_study_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_draws")),
    )
    op.create_index(op.f("ix_draws_study_id"), "draws", ["study_id"], unique=False)
    op.create_table(
        "erasures",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("study_id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column("narratives", sa.Integer(), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.ForeignKeyConstraint(
            ["study_id"], ["studies.id"], name=op.f("fk_erasures_study_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["user_id"],
            ["users.id"],
            name=op.f("fk_erasures_user_id"),
            initially="DEFERRED",
            deferrable=True,
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_erasures")),
    )
    op.create_index(op.f("ix_erasures_study_id"), "erasures", ["study_id"], unique=False)
    op.create_index(op.f("ix_erasures_user_id"), "erasures", ["user_id"], unique=False)
    op.create_table(
        "ratings",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("study_id", sa.Integer(), nullable=True),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("definition", sa.Text(), nullable=False),
        sa.Column("lowest", sa.Integer(), nullable=False),
        sa.Column("highest", sa.Integer(), nullable=False),
        sa.Column("deletion_id", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(
            ["deletion_id"],
            ["deletions.id"],
            name=op.f("fk_ratings_deletion_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["study_id"], ["studies.id"], name=op.f("fk_ratings_study_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_ratings")),
    )
    op.create_index(op.f("ix_ratings_deletion_id"), "ratings", ["deletion_id"], unique=False)
    op.create_index(op.f("ix_ratings_study_id"), "ratings", ["study_id"], unique=False)
    op.create_table(
        "tag_views",
        sa.Column("narrative_id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["narrative_id"],
            ["narratives.id"],
            name=op.f("fk_tag_views_narrative_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["user_id"], ["users.id"], name=op.f("fk_tag_views_user_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("narrative_id", "user_id", name=op.f("pk_tag_views")),
    )
    op.create_table(
        "corrections",
        sa.Column("turn_id", sa.Integer(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column("before", sa.Text(), nullable=False),
        sa.Column("after", sa.Text(), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.ForeignKeyConstraint(
            ["turn_id"], ["turns.id"], name=op.f("fk_corrections_turn_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["user_id"],
            ["users.id"],
            name=op.f("fk_corrections_user_id"),
            initially="DEFERRED",
            deferrable=True,
        ),
        sa.PrimaryKeyConstraint("turn_id", "revision", name=op.f("pk_corrections")),
    )
    op.create_table(
        "cuts",
        sa.Column("coding_id", sa.Integer(), nullable=False),
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("joins", sa.Boolean(), nullable=False),
        sa.Column("turn_id", sa.Integer(), nullable=False),
        sa.Column("start", sa.Integer(), nullable=False),
        sa.Column("end", sa.Integer(), nullable=False),
        sa.Column(
            "origin",
            sa.Enum(
                "typed",
                "accepted",
                "imported",
                "agreed",
                "chosen",
                name="origin",
                native_enum=False,
                length=32,
            ),
            nullable=False,
        ),
        sa.ForeignKeyConstraint(
            ["coding_id"], ["codings.id"], name=op.f("fk_cuts_coding_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["turn_id"], ["turns.id"], name=op.f("fk_cuts_turn_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("coding_id", "id", name=op.f("pk_cuts")),
    )
    op.create_index(op.f("ix_cuts_turn_id"), "cuts", ["turn_id"], unique=False)
    op.create_table(
        "milestones",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("coding_id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column(
            "status",
            sa.Enum("assigned", "in_progress", "done", name="status", native_enum=False, length=32),
            nullable=False,
        ),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.ForeignKeyConstraint(
            ["coding_id"], ["codings.id"], name=op.f("fk_milestones_coding_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["user_id"],
            ["users.id"],
            name=op.f("fk_milestones_user_id"),
            initially="DEFERRED",
            deferrable=True,
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_milestones")),
    )
    op.create_index(op.f("ix_milestones_coding_id"), "milestones", ["coding_id"], unique=False)
    op.create_table(
        "notes",
        sa.Column("coding_id", sa.Integer(), nullable=False),
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("flagged", sa.Boolean(), nullable=False),
        sa.Column("turn_id", sa.Integer(), nullable=False),
        sa.Column("start", sa.Integer(), nullable=False),
        sa.Column("end", sa.Integer(), nullable=False),
        sa.Column(
            "origin",
            sa.Enum(
                "typed",
                "accepted",
                "imported",
                "agreed",
                "chosen",
                name="origin",
                native_enum=False,
                length=32,
            ),
            nullable=False,
        ),
        sa.ForeignKeyConstraint(
            ["coding_id"], ["codings.id"], name=op.f("fk_notes_coding_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["turn_id"], ["turns.id"], name=op.f("fk_notes_turn_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("coding_id", "id", name=op.f("pk_notes")),
    )
    op.create_index(op.f("ix_notes_turn_id"), "notes", ["turn_id"], unique=False)
    op.add_column(
        "codings",
        sa.Column("is_reference", sa.Boolean(), server_default=sa.text("false"), nullable=False),
    )
    op.add_column(
        "codings",
        sa.Column("unblinded", sa.Boolean(), server_default=sa.text("false"), nullable=False),
    )
    op.add_column(
        "codings",
        sa.Column("sources", postgresql.ARRAY(sa.Integer()), server_default="{}", nullable=False),
    )
    op.add_column(
        "codings",
        sa.Column("place", postgresql.ARRAY(sa.Integer()), server_default="{}", nullable=False),
    )
    op.add_column("codings", sa.Column("seconds", sa.Double(), server_default="0", nullable=False))
    op.add_column("codings", sa.Column("active_at", sa.DateTime(timezone=True), nullable=True))
    op.add_column("codings", sa.Column("deletion_id", sa.Integer(), nullable=True))
    op.alter_column("codings", "narrative_id", existing_type=sa.INTEGER(), nullable=True)
    op.create_index(op.f("ix_codings_deletion_id"), "codings", ["deletion_id"], unique=False)
    op.create_foreign_key(
        op.f("fk_codings_deletion_id"),
        "codings",
        "deletions",
        ["deletion_id"],
        ["id"],
        ondelete="CASCADE",
    )
    op.add_column(
        "edits",
        sa.Column(
            "ratings", postgresql.JSONB(astext_type=sa.Text()), server_default="{}", nullable=False
        ),
    )
    op.create_index(op.f("ix_edits_created_at"), "edits", ["created_at"], unique=False)
    op.add_column("narratives", sa.Column("double_coded", sa.Boolean(), nullable=True))
    op.add_column("narratives", sa.Column("deletion_id", sa.Integer(), nullable=True))
    op.alter_column("narratives", "study_id", existing_type=sa.INTEGER(), nullable=True)
    op.create_index(op.f("ix_narratives_deletion_id"), "narratives", ["deletion_id"], unique=False)
    op.create_foreign_key(
        op.f("fk_narratives_deletion_id"),
        "narratives",
        "deletions",
        ["deletion_id"],
        ["id"],
        ondelete="CASCADE",
    )
    op.add_column("participants", sa.Column("in_check_sample", sa.Boolean(), nullable=True))
    op.add_column("participants", sa.Column("deletion_id", sa.Integer(), nullable=True))
    op.alter_column("participants", "study_id", existing_type=sa.INTEGER(), nullable=True)
    op.create_index(
        op.f("ix_participants_deletion_id"), "participants", ["deletion_id"], unique=False
    )
    op.create_foreign_key(
        op.f("fk_participants_deletion_id"),
        "participants",
        "deletions",
        ["deletion_id"],
        ["id"],
        ondelete="CASCADE",
    )
    op.add_column(
        "studies", sa.Column("check_percent", sa.Integer(), server_default="20", nullable=False)
    )
    op.add_column(
        "studies",
        sa.Column("self_service", sa.Boolean(), server_default=sa.text("true"), nullable=False),
    )
    op.add_column(
        "studies",
        sa.Column("hides_names", sa.Boolean(), server_default=sa.text("true"), nullable=False),
    )
    op.add_column(
        "studies",
        sa.Column("shares_codings", sa.Boolean(), server_default=sa.text("false"), nullable=False),
    )
    op.add_column("studies", sa.Column("deleted_at", sa.DateTime(timezone=True), nullable=True))
    add_rating = sa.text(
        """INSERT INTO ratings (study_id, name, definition, lowest, highest)
           SELECT id, :name, :definition, :lowest, :highest FROM studies
           WHERE starter = :starter AND NOT EXISTS (
               SELECT FROM codes WHERE study_id = studies.id
               AND 'rating_' || :name IN (lower(name), lower("group")))"""
    )
    fields = ("starter", "name", "definition", "lowest", "highest")
    for rating in RATINGS:
        op.get_bind().execute(add_rating, dict(zip(fields, rating, strict=True)))
