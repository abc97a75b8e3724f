import { connect, createServer } from "node:net";

/** A SOCKS 5 proxy on loopback. It notes the host that is asked for, and always connects to `port`. */
export async function startSocks(port) {
  const hosts = [];
  const sockets = [];
  const server = createServer((client) => {
    sockets.push(client.on("error", () => {}));
    client.once("data", () => {
      client.write(Uint8Array.of(5, 0));
      client.once("data", (request) => {
        const isName = request[3] === 3;
        hosts.push(isName ? `${request.subarray(5, -2)}` : request.subarray(4, -2).join("."));
        const upstream = connect(port, "127.0.0.1", () => {
          client.write(Uint8Array.of(5, 0, 0, 1, 0, 0, 0, 0, 0, 0));
          client.pipe(upstream).pipe(client);
        });
        sockets.push(upstream.on("error", () => {}));
      });
    });
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    url: `socks5://127.0.0.1:${server.address().port}`,
    hosts,
    [Symbol.dispose]() {
      for (const socket of sockets) socket.destroy();
      server.close();
    },
  };
}
