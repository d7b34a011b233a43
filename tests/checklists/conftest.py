from tests.plan_steps.conftest import dev

__all__ = ["dev"]
