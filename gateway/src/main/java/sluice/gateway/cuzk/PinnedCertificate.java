package sluice.gateway.cuzk;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedTrustManager;
import sluice.groth16.SluiceException;

/**
 * Trusts a server that shows the first certificate of a file, under whatever name, until that expires. The libraries'
 * own trust managers also want the certificate to name the address that was called.
 */
final class PinnedCertificate extends X509ExtendedTrustManager {
    /** The file may hold the key too, which the JDK's own reader would stumble on. */
    private static final Pattern BLOCK = Pattern.compile("-BEGIN[^-]*CERTIFICATE[^-]*-+([^-]+)");

    private final X509Certificate own;

    PinnedCertificate(Path chain) {
        try {
            Matcher block = BLOCK.matcher(Files.readString(chain, ISO_8859_1));
            byte[] encoded = Base64.getMimeDecoder().decode(block.find() ? block.group(1) : "");
            own = (X509Certificate)
                    CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(encoded));
        } catch (IOException | CertificateException e) {
            throw new SluiceException("cannot set up TLS for gRPC: cannot read a certificate from " + chain, e);
        }
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
        if (!own.equals(chain[0])) {
            throw new CertificateException("it shows another certificate than this gateway's");
        }
        try {
            own.checkValidity();
        } catch (CertificateException e) {
            throw new CertificateException("its TLS certificate is not valid now (" + e.getMessage() + ")");
        }
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket) throws CertificateException {
        checkServerTrusted(chain, type);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine) throws CertificateException {
        checkServerTrusted(chain, type);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
        throw new CertificateException("no client is trusted");
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket) throws CertificateException {
        checkClientTrusted(chain, type);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine) throws CertificateException {
        checkClientTrusted(chain, type);
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return new X509Certificate[0];
    }
}
