import http from "node:http";
import https from "node:https";
import { connect } from "node:net";

/**
 * An HTTP proxy on loopback, or with `key` and `cert` an HTTPS one. It notes what is asked for, and
 * always connects to `port` on loopback. Set `status` to have it refuse tunnels.
 */
export async function startHttpProxy(port, tlsOptions?) {
  const sockets = [];
  const note = ({ method, url, headers }) => {
    const login = atob(headers["proxy-authorization"]?.replace("Basic ", "") ?? "");
    proxy.requests.push(`${method} ${url} ${login}`.trim());
  };
  const server = (tlsOptions ? https.createServer(tlsOptions) : http.createServer())
    .on("connection", (socket) => sockets.push(socket.on("error", () => {})))
    .on("request", (request, response) => {
      note(request);
      const { pathname, search } = new URL(request.url);
      const options = { method: request.method, headers: request.headers, agent: false };
      request.pipe(
        http.request(`http://127.0.0.1:${port}${pathname}${search}`, options, (answer) => {
          answer.pipe(response.writeHead(answer.statusCode, answer.headers));
        }),
      );
    })
    .on("connect", (request, client) => {
      note(request);
      client.on("error", () => {});
      const answer = `HTTP/1.1 ${proxy.status} ${http.STATUS_CODES[proxy.status]}\r\n\r\n`;
      if (proxy.status !== 200) return client.end(answer);
      const upstream = connect(port, "127.0.0.1", () => {
        client.write(answer);
        client.pipe(upstream).pipe(client);
      });
      sockets.push(upstream.on("error", () => {}));
    });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const proxy = {
    address: `127.0.0.1:${server.address().port}`,
    requests: [],
    status: 200,
    [Symbol.dispose]() {
      for (const socket of sockets) socket.destroy();
      server.close();
    },
  };
  return proxy;
}
