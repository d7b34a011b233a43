"""Asks a model for typed data. It gets no tool and no GitHub token, and its prompt is redacted."""

import os
from typing import TypeVar

from pydantic import BaseModel

from viber_gh.config.schema import ModelConfig
from viber_gh.errors import ViberError
from viber_gh.system import extras
from viber_gh.text.redact import redact

Answer = TypeVar("Answer", bound=BaseModel)

KEY_VARIABLE = "VIBER_GH_MODEL_KEY"
_ANSWER_TOKENS = 1200


def ask(
    config: ModelConfig, instructions: str, prompt: str, shape: type[Answer], *, timeout: float
) -> Answer:
    """Send one prompt, and return the answer once it fits `shape`."""
    os.environ.setdefault("PYDANTIC_AI_NO_BANNER", "1")
    extras.require("llm")
    import anyio
    from pydantic_ai import Agent, NativeOutput
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    async def converse() -> Answer:
        # A repository's config can name any server, so no other provider's key is ever sent there.
        key = os.environ.get(KEY_VARIABLE) or "none"
        model = (
            OpenAIChatModel(config.model, provider=OpenAIProvider(base_url=config.base_url, api_key=key))
            if config.base_url
            else f"{config.provider}:{config.model}"
        )
        # Small local models cannot call the tool through which the default mode collects its answer.
        agent = Agent(model, output_type=NativeOutput(shape), instructions=instructions)
        with anyio.fail_after(timeout):
            return (await agent.run(redact(prompt), model_settings={"max_tokens": _ANSWER_TOKENS})).output

    try:
        return anyio.run(converse)
    except TimeoutError as error:
        raise ViberError(f"The model did not answer within {timeout:g} s.") from error
    except Exception as error:  # Each provider fails in its own way, and none of them may stop the job.
        raise ViberError(f"The model failed: {str(error)[:200] or type(error).__name__}") from error
