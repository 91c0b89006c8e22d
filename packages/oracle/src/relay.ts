// Runs a command that cannot start this system's Python, as Node under Wine cannot, and starts one for each of its
// connections. NUMPY_RELAY tells it the port, and a password: the server runs whatever code it is sent.
// A connection begins with a line that has the password, and then the Python to start.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { type AddressInfo, createServer } from "node:net";
import { startPython } from "./numpy.ts";

const password = Buffer.from(randomUUID());

const server = createServer({ noDelay: true }, (socket) => {
  socket.on("error", () => socket.destroy());
  socket.once("data", (first: Buffer) => {
    if (!first.subarray(0, password.length).equals(password)) return socket.destroy();
    const end = first.indexOf("\n");
    const { stdin, stdout } = startPython(process.env, String(first.subarray(password.length, end)));
    stdin.write(first.subarray(end + 1));
    socket.pipe(stdin);
    return stdout.pipe(socket);
  });
});

server.listen(0, "127.0.0.1", () => {
  const [command, ...args] = process.argv.slice(2);
  const env = { ...process.env, NUMPY_RELAY: `${(server.address() as AddressInfo).port} ${password}` };
  spawn(command, args, { env, stdio: "inherit" }).on("exit", (code) => process.exit(code ?? 1));
});
