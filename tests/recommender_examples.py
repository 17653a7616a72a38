"""Requests as INCEpTION sends them, and a recommender to send them to."""

import threading
from contextlib import contextmanager
from dataclasses import replace

import requests

from cas_pipeline.cas import describe_types, read_xmi, write_xmi
from cas_pipeline.cas.descriptions import FeatureDescription
from cas_pipeline.cas.type_xml import serialize_types
from cas_pipeline.inception.recommender.messages import PredictionRequest
from cas_pipeline.inception.recommender.server import create_server
from cas_pipeline.inception.recommender.suggestions import PREDICTED_FEATURE
from cas_pipeline.sockets import create_server_socket


@contextmanager
def start_server(recommender, **options):
    """Yield a function that posts to a route of the server, which listens on a free loopback port."""
    server = create_server(recommender, **options)
    with create_server_socket("127.0.0.1", 0) as socket, requests.Session() as session:
        session.trust_env, url = False, f"http://127.0.0.1:{socket.getsockname()[1]}/"
        thread = threading.Thread(target=server.run, args=([socket],))
        thread.start()

        def post_request(route, body=None, **arguments):
            return session.post(url + route, json=body, timeout=120, **arguments)

        try:
            yield post_request
        finally:
            server.should_exit = True
            thread.join()


def build_request(cas, layer, feature, user="anna", **metadata):
    """Return a body for either route. INCEpTION adds three features to the layer for the suggestions."""
    added_features = (
        FeatureDescription(PREDICTED_FEATURE, "uima.cas.Boolean"),
        FeatureDescription(f"{feature}_score", "uima.cas.Double"),
        FeatureDescription(f"{feature}_score_explanation", "uima.cas.String"),
    )
    types = [
        replace(type_, features=type_.features + added_features) if type_.name == layer else type_
        for type_ in describe_types(cas.typesystem)
    ]
    document = {"xmi": write_xmi(cas).decode(), "documentId": 1, "userId": user}
    default_metadata = {
        "layer": layer,
        "feature": feature,
        "projectId": 1,
        "anchoringMode": "characters",
        "crossSentence": True,
    }
    return {
        "typeSystem": serialize_types(types).decode(),
        "document": document,
        "documents": [document],
        "metadata": default_metadata | metadata,
    }


def get_suggestions(post, request):
    response = post("predict", request)
    assert response.status_code == 200, response.text
    cas = read_xmi(response.json()["document"].encode(), PredictionRequest(**request).load_type_system())
    return [
        annotation for annotation in cas.select(request["metadata"]["layer"]) if getattr(annotation, PREDICTED_FEATURE)
    ]
