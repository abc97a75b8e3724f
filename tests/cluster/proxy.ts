// A proxy on loopback before a test cluster, to count requests and to make things go wrong.

/** Sends requests to the cluster as its administrator. */
export function adminClient({ url, caFile, token }) {
  const client = Deno.createHttpClient({ caCerts: [Deno.readTextFileSync(caFile)] });
  return {
    send: ({ method, path, body, accept = "application/json", patchType = "merge-patch+json" }) =>
      fetch(url + path, {
        client,
        method,
        body: body || undefined,
        headers: {
          accept,
          authorization: `Bearer ${token}`,
          "content-type": method === "PATCH" ? `application/${patchType}` : "application/json",
        },
      }),
    [Symbol.dispose]: () => client.close(),
  };
}

/** Set `intercept` to answer a request yourself. If that gives nothing, the request is sent on. */
export function startProxy(admin) {
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (incoming) => {
    const { pathname, search } = new URL(incoming.url);
    const request = {
      method: incoming.method,
      path: pathname + search,
      accept: incoming.headers.get("accept"),
      body: await incoming.text(),
    };
    proxy.requests.push(request);
    const response = await proxy.intercept?.(request) ?? await admin.send(request);
    const retryAfter = response.headers.get("retry-after");
    return new Response(await response.bytes(), {
      status: response.status,
      headers: retryAfter ? { "retry-after": retryAfter } : {},
    });
  });
  const proxy = {
    url: `http://127.0.0.1:${server.addr.port}`,
    requests: [],
    intercept: undefined,
    writes: () => proxy.requests.filter(({ method }) => method !== "GET"),
    [Symbol.asyncDispose]: () => server.shutdown(),
  };
  return proxy;
}

export function refusal(status, headers = {}) {
  return Response.json({ kind: "Status", message: "refused by the test" }, { status, headers });
}

/** An interceptor that acts on the first request that passes `test`, and on no other. */
export function once(test, act) {
  let isDone = false;
  return (request) => {
    if (isDone || !test(request)) return undefined;
    isDone = true;
    return act(request);
  };
}
