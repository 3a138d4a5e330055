"""Three ways to store a deck."""

import shuffleframe as sf
from shuffleframe_plugins.backends.linked import LinkedList
from shuffleframe_plugins.backends.ndarray import NumpySequence


@sf.hookimpl
def shuffleframe_backends() -> list[sf.Backend]:
    return [
        sf.Backend("array", list, "A Python list: a dynamic array."),
        sf.Backend("linked", LinkedList, "A doubly linked list."),
        sf.Backend("numpy", NumpySequence, "A NumPy array."),
    ]
