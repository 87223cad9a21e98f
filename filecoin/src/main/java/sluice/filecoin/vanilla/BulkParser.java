package sluice.filecoin.vanilla;

import com.fasterxml.jackson.core.Base64Variant;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.io.IOContext;
import com.fasterxml.jackson.core.json.UTF8StreamJsonParser;
import com.fasterxml.jackson.core.sym.ByteQuadsCanonicalizer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.util.Base64;

/**
 * Jackson's parser with shortcuts through the bulk of a C1 file: 51 MB of base64, and within it ten million small numbers.
 *
 * <p>A shortcut takes only the compact form that Rust and Go write, and consumes nothing otherwise. So Jackson still
 * reads every other form, and words every error.
 */
final class BulkParser extends UTF8StreamJsonParser {
    /** As much as a pipe holds, and a whole number of base64's groups of four. */
    static final int CHUNK = 1 << 16;

    /** Gives this parser for a stream that starts as an object in plain UTF-8. */
    static final class Factory extends JsonFactory {
        private static final long serialVersionUID = 1L;

        Factory(JsonFactoryBuilder settings) {
            super(settings);
        }

        @Override
        protected JsonParser _createParser(InputStream in, IOContext context) throws IOException {
            byte[] chunk = new byte[CHUNK];
            int length = in.readNBytes(chunk, 0, CHUNK);
            if (chunk[0] != '{' || chunk[1] == 0) {
                var whole = new SequenceInputStream(new ByteArrayInputStream(chunk, 0, length), in);
                return super._createParser(whole, context);
            }
            var names = _byteSymbolCanonicalizer.makeChildOrPlaceholder(_factoryFeatures);
            return new BulkParser(context, _parserFeatures, in, names, chunk, length);
        }
    }

    private BulkParser(
            IOContext context, int features, InputStream in, ByteQuadsCanonicalizer names, byte[] chunk, int length) {
        super(context, features, in, null, names, chunk, 0, length, 0, false);
    }

    /**
     * At the start of a list, reads as many numbers from 0 to 255 as the target has room for, and stops before the
     * closing bracket. Returns false, having moved nowhere, if the list is anything else or runs past the chunk.
     */
    boolean readBytes(byte[] target) {
        byte[] text = _inputBuffer;
        int at = _inputPtr;
        if (_inputEnd - at < "255,".length() * target.length) {
            return false;
        }
        for (int i = 0; i < target.length; i++) {
            int value = text[at++] - '0';
            if (value < 0 || value > 9) {
                return false;
            }
            // JSON allows no digit after a leading zero.
            if (value != 0 && isDigit(text[at])) {
                value = 10 * value + text[at++] - '0';
                if (isDigit(text[at])) {
                    value = 10 * value + text[at++] - '0';
                }
            }
            if (value > 255 || text[at++] != (i == target.length - 1 ? ']' : ',')) {
                return false;
            }
            target[i] = (byte) value;
        }
        _inputPtr = at - 1;
        return true;
    }

    /** The JDK's vectorised decoder takes whole chunks, up to the first that holds an escape, a fault or the end. */
    @Override
    protected int _readBinary(Base64Variant variant, OutputStream out, byte[] scratch) throws IOException {
        byte[] decoded = new byte[CHUNK / 4 * 3];
        int count = 0;
        while (fillChunk() && decodeChunk(decoded)) {
            out.write(decoded);
            count += decoded.length;
            _inputPtr = CHUNK;
        }
        return count + super._readBinary(variant, out, scratch);
    }

    /** Moves what is unread to the front and reads more behind it. Returns whether that made a whole chunk. */
    private boolean fillChunk() throws IOException {
        int unread = _inputEnd - _inputPtr;
        System.arraycopy(_inputBuffer, _inputPtr, _inputBuffer, 0, unread);
        _currInputProcessed += _inputPtr;
        _currInputRowStart -= _inputPtr;
        _streamReadConstraints.validateDocumentLength(_currInputProcessed);
        _inputPtr = 0;
        _inputEnd = unread + _inputStream.readNBytes(_inputBuffer, unread, CHUNK - unread);
        return _inputEnd == CHUNK;
    }

    private boolean decodeChunk(byte[] decoded) {
        try {
            return Base64.getDecoder().decode(_inputBuffer, decoded) == decoded.length;
        } catch (IllegalArgumentException notPlainBase64) {
            return false;
        }
    }

    private static boolean isDigit(byte character) {
        return character >= '0' && character <= '9';
    }
}
