import asyncio
import json
import re
import socket
from pathlib import Path

MANUAL = Path(__file__).parents[2] / "docs" / "architecture.md"


async def test_the_manuals_transport_carries_a_survey(world):
    await world.serve()
    (source,), example = re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL), {}
    exec(source, example)
    listener = socket.create_server(("127.0.0.1", 0))
    world.start(example["JsonLines"](world.gateway).run(listener))
    reader, writer = await asyncio.open_connection(*listener.getsockname())

    async def say(**what):
        writer.write(json.dumps(what).encode() + b"\n")
        return json.loads(await reader.readline())

    await say(button=(await say(text="hello"))["buttons"]["I agree"])
    await say(text="25")
    await say(button=(await say(text="about 3"))["buttons"]["Yes"])
    writer.close()
    assert world.answers() == {"cooking": 3, "dog": 1}
