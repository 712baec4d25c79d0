"""Settings, read from `RECOUNT_*` environment variables."""

from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="RECOUNT_", env_ignore_empty=True)

    home: Path = Field(default_factory=lambda: user_data_path("recount"))
    database_url: str | None = None
    public_url: str | None = None
    pipeline_en: str | None = None
    pipeline_de: str | None = None
    pipeline_cs: str | None = None

    @field_validator("home")
    @classmethod
    def _absolute(cls, home: Path) -> Path:
        return home.expanduser().absolute()

    def folder(self, name: str) -> Path:
        """Give a folder inside the data folder, which only this user may enter."""
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        (self.home / name).mkdir(mode=0o700, exist_ok=True)
        return self.home / name
