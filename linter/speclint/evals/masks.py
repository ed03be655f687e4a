"""Keeps secrets from a model, as the judge does, and puts them back for the coded checks."""

from speclint.judge.secrets import masker, secrets_in


class Masks:
    """For one run of one case, in which a secret keeps its mask from text to text."""

    def __init__(self) -> None:
        self._texts: list[str] = []  # those that hold a secret
        self._secrets: set[str] = set()
        self._mask = masker(())

    def learn(self, *texts: str) -> None:
        for text in texts:
            if new := set(secrets_in([text])) - self._secrets:
                self._secrets |= new
                self._texts.append(text)
                self._mask = masker(self._texts)

    def hide(self, text: str) -> str:
        self.learn(text)
        return self._mask(text)

    def reveal(self, data: bytes) -> bytes:
        for secret in self._secrets:
            data = data.replace(self._mask(secret).encode(), secret.encode(errors="replace"))
        return data
