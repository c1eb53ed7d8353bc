"""Where a role's replicas are now, by the client's settings and its endpoints file."""

import json
import logging
from pathlib import Path

from entailment.errors import InputError, require
from reward_servers.roles import Role
from reward_servers.serving.addresses import Address, parse_addresses
from reward_servers.serving.config import ClientConfig, require_role

log = logging.getLogger(__name__)


class Endpoints:
    def __init__(self, config: ClientConfig) -> None:
        self._fixed = {role: parse_addresses(text) for role, text in config.addresses.items()}
        self._file = Path(config.endpoints_file) if config.endpoints_file else None
        self._listed = _read(self._file) if self._file else {}
        self._complaint = ""

    def of(self, role: Role) -> list[Address]:
        """A file that has become unreadable, as it is halfway through an edit, changes nothing."""
        if self._file:
            try:
                self._listed, self._complaint = _read(self._file), ""
            except InputError as error:
                if str(error) != self._complaint:
                    self._complaint = str(error)
                    log.warning("%s Its last good contents stay in use.", self._complaint)
        return self._listed.get(role) or self._fixed.get(role, [])


def _read(file: Path) -> dict[str, list[Address]]:
    try:
        listed = json.loads(file.read_text(encoding="utf-8"))
        require(
            isinstance(listed, dict) and all(isinstance(text, str) for text in listed.values()),
            'It must look like {"relation": "host:port,host:port"}.',
        )
        for role in listed:
            require_role(role)
        return {role: parse_addresses(text) for role, text in listed.items()}
    except (OSError, ValueError, InputError) as error:
        raise InputError(f"Cannot use the endpoints file {file}: {str(error).rstrip('.')}.") from error
