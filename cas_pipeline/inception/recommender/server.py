"""The recommender's HTTP routes and their access control."""

import secrets
from concurrent.futures import wait
from functools import partial

import uvicorn
from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse

from cas_pipeline.errors import OptionRef, UserError
from cas_pipeline.inception.recommender.messages import PredictionRequest, TrainingRequest
from cas_pipeline.inception.recommender.service import Recommender, TrainingBusyError

MAX_REQUEST_MEGABYTES = 64
MAX_CONNECTIONS = 32
TRAINING_TIMEOUT_SECONDS = 20.0
"""How long /train waits for the model. INCEpTION predicts as soon as /train has responded, and times out after 30 s."""


def create_server(
    recommender: Recommender,
    secret: str = "",
    max_megabytes: float = MAX_REQUEST_MEGABYTES,
    training_timeout: float = TRAINING_TIMEOUT_SECONDS,
) -> uvicorn.Server:
    """With a `secret`, the routes are below /SECRET, because INCEpTION can send no other credential."""
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    prefix = "/{secret}" if secret else ""

    @app.post(prefix + "/predict")
    async def predict(request: Request) -> Response:
        _check_access(request, secret)
        message = await run_in_threadpool(PredictionRequest.parse_body, await _read_body(request, max_megabytes))
        return JSONResponse({"document": await run_in_threadpool(recommender.predict, message)})

    @app.post(prefix + "/train")
    async def train(request: Request) -> Response:
        _check_access(request, secret)
        message = await run_in_threadpool(TrainingRequest.parse_body, await _read_body(request, max_megabytes))
        training = recommender.train(message)
        await run_in_threadpool(lambda: wait([training], training_timeout))
        if training.done():
            training.result()
        return Response(status_code=204)

    app.add_exception_handler(UserError, partial(_create_error_response, 400))
    app.add_exception_handler(TrainingBusyError, partial(_create_error_response, 429))
    # Java offers to upgrade each request to HTTP/2, and the other parser, httptools, then loses the body.
    config = uvicorn.Config(
        app,
        http="h11",
        ws="none",
        lifespan="off",
        log_level="error",
        access_log=False,
        limit_concurrency=MAX_CONNECTIONS,
    )
    return uvicorn.Server(config)


def _create_error_response(status: int, _: Request, error: Exception) -> Response:
    return JSONResponse({"detail": str(error)}, status)


def _check_access(request: Request, secret: str) -> None:
    # A browser sends the page's origin with every POST, even after DNS rebinding to this machine.
    if "origin" in request.headers or "sec-fetch-site" in request.headers:
        raise HTTPException(403, "Web pages may not use the recommender. Only INCEpTION's server may.")
    if not secrets.compare_digest(request.path_params.get("secret", "").encode(), secret.encode()):
        raise HTTPException(404)
    # No HTML form can send this type, and a script only after a CORS preflight, which is not granted.
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise HTTPException(415, "Send the request as application/json.")


async def _read_body(request: Request, max_megabytes: float) -> bytearray:
    """The rest of a larger request is read and discarded. Otherwise Java reports a broken pipe, not the message."""
    body, size = bytearray(), 0
    async for chunk in request.stream():
        size += len(chunk)
        if size <= max_megabytes * 1e6:
            body += chunk
    if size > len(body):
        advice = f"Start the recommender with a higher value of {OptionRef('limit')}."
        raise HTTPException(413, f"The request has over {max_megabytes:g} MB. {advice}")
    return body
