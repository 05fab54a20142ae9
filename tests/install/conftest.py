from tests.browser.conftest import browser, new_page, page  # noqa: F401
from tests.studies.conftest import postgresql, postgresql_server  # noqa: F401
