"""Three ways to store a deck."""

import shuffleframe as sf
from shuffleframe_plugins.backends.array import ArraySequence
from shuffleframe_plugins.backends.linked import LinkedList
from shuffleframe_plugins.backends.ndarray import NumpySequence


@sf.hookimpl
def shuffleframe_backends() -> list[sf.Backend]:
    return [
        sf.Backend("array", ArraySequence, "A dynamic array, on a Python list."),
        sf.Backend("linked", LinkedList, "A doubly linked list."),
        sf.Backend("numpy", NumpySequence, "A NumPy array."),
    ]
