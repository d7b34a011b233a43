from tests.app.conftest import new_server  # noqa: F401 - It is a fixture.
from tests.events.conftest import runner  # noqa: F401 - It is a fixture.
