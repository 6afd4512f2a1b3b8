"""As much of a Weaviate server as the store uses, over HTTP and gRPC, for the real client."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import grpc
import numpy as np
from weaviate.proto.v1 import aggregate_pb2, batch_pb2, search_get_pb2, weaviate_pb2_grpc

from tests.pipeline.scripted import Response, serving


class StandIn(weaviate_pb2_grpc.WeaviateServicer):
    def __init__(self):
        # Objects by collection, then by id.
        self.collections = {}
        self.rejected_positions = set()

    def rest(self, request):
        match request.method, request.path.strip("/").split("/")[1:]:
            case "GET", ["meta"]:
                return Response(200, {"version": "1.32.0"})
            case "POST", ["schema"]:
                schema = json.loads(request.body)
                if schema["class"] in self.collections:
                    return Response(422, {"error": [{"message": "class already exists"}]})
                self.collections[schema["class"]] = {}
                return Response(200, schema)
            case "GET", ["schema", name] if name in self.collections:
                return Response(200, {"class": name})
        return Response(404, {})

    def BatchObjects(self, request, context):  # noqa: N802
        reply = batch_pb2.BatchObjectsReply()
        for index, sent in enumerate(request.objects):
            properties = dict(sent.properties.non_ref_properties)
            if properties["position"] in self.rejected_positions:
                reply.errors.add(index=index, error="disk is full")
            else:
                vector = np.frombuffer(sent.vector_bytes or sent.vectors[0].vector_bytes, "<f4")
                self.collections[sent.collection][sent.uuid] = properties, vector
        return reply

    def Aggregate(self, request, context):  # noqa: N802
        reply = aggregate_pb2.AggregateReply()
        reply.single_result.objects_count = len(self._matching(request, context))
        return reply

    def Search(self, request, context):  # noqa: N802
        near = request.near_vector
        asked = np.frombuffer(near.vector_bytes or near.vectors[0].vector_bytes, "<f4")
        ranked = sorted(
            (1 - float(vector @ asked), int(properties["position"]))
            for properties, vector in self._matching(request, context)
        )
        reply = search_get_pb2.SearchReply()
        for distance, position in ranked[: request.limit]:
            result = reply.results.add()
            result.metadata.distance, result.metadata.distance_present = distance, True
            result.properties.non_ref_props.fields["position"].int_value = position
        return reply

    def _matching(self, request, context):
        if request.collection not in self.collections:
            context.abort(grpc.StatusCode.UNKNOWN, "could not find class in schema")
        name, value = request.filters.target.property, request.filters.value_text
        return [o for o in self.collections[request.collection].values() if o[0][name] == value]


@contextmanager
def weaviate_stand_in():
    stand_in = StandIn()
    stand_in.grpc = grpc.server(ThreadPoolExecutor(2))
    weaviate_pb2_grpc.add_WeaviateServicer_to_server(stand_in, stand_in.grpc)
    stand_in.grpc_url = f"http://127.0.0.1:{stand_in.grpc.add_insecure_port('127.0.0.1:0')}"
    stand_in.grpc.start()
    try:
        with serving(stand_in.rest) as stand_in.url:
            yield stand_in
    finally:
        stand_in.grpc.stop(None).wait()
