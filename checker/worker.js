// Runs the checker off the page's thread, where a file can be read a piece at a time without waiting.

const PIECE_BYTES = 4 << 20;
const CALLS_AT_ONCE = 2000;

/** The encoding that a file's byte order mark names. Windows PowerShell saves a command's output as UTF-16. */
function decoderFor(file) {
  const [first, second] = new Uint8Array(new FileReaderSync().readAsArrayBuffer(file.slice(0, 2)));
  if (first === 0xff && second === 0xfe) return new TextDecoder("utf-16le", { fatal: true });
  if (first === 0xfe && second === 0xff) return new TextDecoder("utf-16be", { fatal: true });
  return new TextDecoder("utf-8", { fatal: true });
}

/** The files one after the other, as pieces of UTF-8. */
function* pieces(files, onProgress) {
  for (const file of files) {
    const decoder = decoderFor(file);
    for (let start = 0; start < file.size; start += PIECE_BYTES) {
      const bytes = new FileReaderSync().readAsArrayBuffer(file.slice(start, start + PIECE_BYTES));
      onProgress(start / file.size);
      yield new TextEncoder().encode(decoder.decode(bytes, { stream: start + PIECE_BYTES < file.size }));
    }
  }
}

/** A function that fills a buffer with the next bytes, and returns how many there were. */
function readerOf(source) {
  let rest = new Uint8Array();
  return (buffer) => {
    while (rest.length === 0) {
      const next = source.next();
      if (next.done) return 0;
      rest = next.value;
    }
    const length = Math.min(buffer.length, rest.length);
    buffer.set(rest.subarray(0, length));
    rest = rest.subarray(length);
    return length;
  };
}

/** A cost keeps its digits, which a double might not hold. */
function keepCost(key, value, context) {
  return key === "cost" ? (context?.source ?? String(value)) : value;
}

async function check({ program, keys, pack }) {
  const readers = [readerOf(pieces(keys, () => {})), readerOf(pieces([pack], (done) => postMessage({ done })))];
  let calls = [];
  const page = {
    read_input: (input, start, length) => readers[input](view(start, length)),
    emit_json(start, length) {
      const message = JSON.parse(new TextDecoder().decode(view(start, length)), keepCost);
      if (message.call) calls.push(message.call);
      if (!message.call || calls.length === CALLS_AT_ONCE) {
        postMessage({ calls });
        calls = [];
      }
      if (!message.call) postMessage(message);
    },
  };
  const { instance } = await WebAssembly.instantiate(program, { page });
  const view = (start, length) => new Uint8Array(instance.exports.memory.buffer, start >>> 0, length);
  instance.exports.check();
}

onmessage = ({ data }) => check(data).catch((cause) => postMessage({ error: `it cannot be read: ${cause.message}` }));
