"""Being here puts this folder on the path, so that any test can import helpers."""

import pytest

pytest.register_assert_rewrite("helpers")
