"""What names a run: the options for its deck, and the key of its files."""

import hashlib
import secrets

from shuffleframe.contracts import Layout
from shuffleframe.subjects.target import Target


def deck_options(layout: Layout | None) -> dict[str, object]:
    if layout and layout.shape:
        return {"shape": "x".join(map(str, layout.shape))}
    return {"size": layout and layout.size}


def key(command: str, target: Target, layout: Layout | None) -> str:
    """The same for a rerun, so that its files replace the last ones, and for nothing else."""
    identity = ascii((target.name, target.files, deck_options(layout)))
    digest = hashlib.sha256(identity.encode()).hexdigest()[:8]
    return f"{command}-{digest if target.argument else secrets.token_hex(4)}"
