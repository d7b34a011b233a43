"""`cached_property` without the lock that Python 3.11 shares among all instances.

With it, one of the App's jobs that waits for GitHub would hold up every other.
"""

import functools
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    cached_property = functools.cached_property
else:

    class cached_property(functools.cached_property):  # noqa: N801
        """Computes the value on first use, without taking a lock."""

        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            value = instance.__dict__[self.attrname] = self.func(instance)
            return value
