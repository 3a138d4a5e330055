import base64

import shuffleframe as sf
from shuffleframe_plugins.reporters import figures


def test_every_bar_of_a_deck_list_is_named():
    names = [f"Goblin Guide {k}" for k in range(12)]
    data = sf.Histogram(title="", axis="item", labels=names, observed=[5] * 12, expected=[5] * 12)
    picture = base64.b64decode(figures.histogram(data).partition(",")[2]).decode()
    assert all(f">{name}<" in picture for name in names)
