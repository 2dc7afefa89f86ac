"""Advanced Wars: rival sides with units, buildings and funds."""

from rules.systems.wars.system import Wars

SYSTEM = Wars()
