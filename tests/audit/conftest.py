import pytest


@pytest.fixture
def audit(project):
    """Audits `tests`, and gives the finished run with the text of its report."""

    def run(*flags):
        done = project.run("audit", "tests", *flags)
        path = done.out.partition("\n")[0].removeprefix("Report: ")
        return done, project.read(path)

    return run
