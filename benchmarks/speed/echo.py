"""The yardstick for the answer path: a bare FastAPI POST route."""

from fastapi import FastAPI
from pydantic import BaseModel

app = FastAPI()


class Answer(BaseModel):
    task: str
    value: float


@app.post("/echo")
async def echo(answer: Answer) -> Answer:
    return answer
