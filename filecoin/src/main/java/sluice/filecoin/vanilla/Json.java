package sluice.filecoin.vanilla;

import com.fasterxml.jackson.core.Base64Variant;
import com.fasterxml.jackson.core.Base64Variants;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import java.io.CharConversionException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;
import sluice.groth16.SluiceException;

/** The settings and the failure messages that the JSON formats share. */
final class Json {
    /** The largest message that Curio's client sends. */
    static final long LARGEST_DOCUMENT = 256L << 20;

    static final Base64Variant BASE64 = Base64Variants.MIME_NO_LINEFEEDS.withPaddingAllowed();

    static final JsonFactory FACTORY = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxDocumentLength(LARGEST_DOCUMENT)
                    .maxStringLength(1 << 20)
                    .build())
            .build();

    private Json() {}

    /** One line for a failure to read or parse the subject. Jackson reports bad base64 as an illegal argument. */
    static SluiceException failure(String subject, Exception cause) {
        String message = firstLine(cause instanceof JsonProcessingException json ? json.getOriginalMessage() : cause.getMessage());
        String what =
                switch (cause) {
                    case NoSuchFileException _ -> "cannot be read: no such file: " + message;
                    case AccessDeniedException _ -> "cannot be read: permission denied: " + message;
                    case StreamConstraintsException _ -> "is too large: " + message.replaceFirst(", from `.*`", "");
                    case JsonProcessingException _ when message.contains("end-of-input") -> "is truncated";
                    case JsonProcessingException _ when message.contains("base64") -> "holds bad base64: " + message;
                    case JsonProcessingException _, CharConversionException _ -> "is not valid JSON: " + message;
                    case IOException _ -> "cannot be read: " + message;
                    default -> "holds bad base64: " + message;
                };
        return new SluiceException(subject + " " + what, cause);
    }

    private static String firstLine(@Nullable String message) {
        return String.valueOf(message).lines().findFirst().orElse("").replaceAll("\\p{Cc}", "?");
    }
}
