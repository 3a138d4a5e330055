import sys

if __name__ == "__main__":
    # `python -m` puts the current folder first, where a user's select.py would hide Python's own.
    if not sys.flags.safe_path:
        sys.path.append(sys.path.pop(0))
    from shuffleframe.cli import main

    main()
