"""A visitor without a browser: speaks Streamlit's WebSocket protocol, so that many fit beside the server."""

import time
from collections.abc import Mapping
from urllib.parse import urlencode

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect


def wait_for_report(url: str, query: Mapping[str, str]) -> float:
    """Seconds until the server has sent the whole usage report for these filters. Raises if it shows an error."""
    request = BackMsg()
    request.rerun_script.query_string = urlencode(query)
    with connect(f"{url.replace('http', 'ws')}/_stcore/stream", proxy=None, max_size=None, open_timeout=120) as socket:
        start, shown = time.perf_counter(), set()
        socket.send(request.SerializeToString())
        for received in socket:
            assert isinstance(received, bytes)
            message = ForwardMsg.FromString(received)
            element = message.delta.new_element
            shown.add(element.WhichOneof("type"))
            if element.HasField("exception") or element.alert.format == element.alert.ERROR:
                raise RuntimeError(f"The page showed an error for {query}.")
            if message.HasField("script_finished") and "plotly_chart" in shown:
                return time.perf_counter() - start
    raise RuntimeError("The server closed the connection.")
