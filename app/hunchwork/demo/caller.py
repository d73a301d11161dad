"""A simulated participant's end of the HTTP API."""

from typing import Any

import httpx


def connect(url: str, study_id: str) -> httpx.AsyncClient:
    return httpx.AsyncClient(base_url=f"{url}/api/v1/studies/{study_id}/", trust_env=False, timeout=30)


class Caller:
    def __init__(self, http: httpx.AsyncClient) -> None:
        self._http = http
        self._headers: dict[str, str] = {}

    async def join(self) -> None:
        joined = await self("POST", "participants", {"consent": True, "simulated": True})
        self._headers = {"Authorization": f"Bearer {joined['token']}"}

    async def __call__(self, method: str, path: str, body: object = None) -> Any:
        response = await self._http.request(method, path, json=body, headers=self._headers)
        # A task can be withdrawn while it is being done.
        return None if response.status_code == httpx.codes.CONFLICT else response.raise_for_status().json()
