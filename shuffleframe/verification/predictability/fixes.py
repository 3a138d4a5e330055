"""What to draw from where money is at stake, in each language."""

import re

_ADVICE = "Take every draw from a cryptographic generator, and seed nothing"
# The words of a command or a file's name that show a language, and its generator.
_LANGUAGES = {
    "Python": (
        "python|py|pypy",
        "random.SystemRandom().shuffle(cards), or secrets.randbelow(i + 1) for each index",
    ),
    "JavaScript": (
        "node|deno|bun|js|mjs|cjs|ts|tsx",
        "crypto.randomInt(i + 1) for each index, or crypto.getRandomValues in a browser",
    ),
    "Java": ("java|jar|kotlin|kt|scala", "Collections.shuffle(cards, new SecureRandom())"),
    "C#": ("dotnet|cs|mono", "RandomNumberGenerator.GetInt32(i + 1) for each index"),
    "Go": ("go", "rand.Int(rand.Reader, ...) of crypto/rand for each index"),
    "Rust": ("cargo|rs", "shuffle with the rand crate's OsRng"),
    "Ruby": ("ruby|rb", "cards.shuffle(random: SecureRandom)"),
    "PHP": ("php", "random_int(0, $i) for each index"),
    "C or C++": ("c|cc|cpp", "randombytes_uniform(i + 1) of libsodium for each index"),
}


def fix_for(command: str | None) -> str:
    """Give the fix for the language of a program's command, or with None for Python."""
    words = set(re.findall(r"(?<![-\w])[a-z]+(?![a-z])", command or "python"))
    for language, (signs, fix) in _LANGUAGES.items():
        if words & set(signs.split("|")):
            return f"{_ADVICE}. In {language}: {fix}."
    return (
        f"{_ADVICE}: getrandom or arc4random_uniform in C, crypto.randomInt in Node, SecureRandom "
        "in Java, crypto/rand in Go."
    )
