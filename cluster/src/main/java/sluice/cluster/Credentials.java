package sluice.cluster;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.bouncycastle.util.encoders.DecoderException;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemReader;
import org.bouncycastle.util.io.pem.PemWriter;
import sluice.groth16.SluiceException;

/**
 * A private key, its certificate, and the certificates of the authorities that it trusts, in that order in one PEM file.
 * The first authority signed it. There is a second while a cluster moves from one to another.
 */
public final class Credentials {
    private static final String KEY = "PRIVATE KEY";
    private static final String CERTIFICATE = "CERTIFICATE";
    private static final List<List<String>> LAYOUTS =
            List.of(List.of(KEY, CERTIFICATE, CERTIFICATE), List.of(KEY, CERTIFICATE, CERTIFICATE, CERTIFICATE));
    private static final long LARGEST_FILE = 1 << 16;

    final PrivateKey key;
    final X509Certificate certificate;
    final List<X509Certificate> authorities;

    Credentials(PrivateKey key, X509Certificate certificate, List<X509Certificate> authorities) {
        this.key = key;
        this.certificate = certificate;
        this.authorities = List.copyOf(authorities);
    }

    /** A node's file. The authority's own is refused, so that its key does not spread to the nodes. */
    public static Credentials read(Path file) throws IOException {
        Credentials credentials = readAny(file);
        if (credentials.certificate.equals(credentials.issuer())) {
            throw new SluiceException(file + " is the authority's own file: give a node the one that bears its name");
        }
        return credentials;
    }

    static Credentials readAny(Path file) throws IOException {
        if (Files.isDirectory(file) || Files.size(file) > LARGEST_FILE) {
            throw notCredentials(file.toString());
        }
        String text = new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
        return parse(text.replaceFirst("^\uFEFF", ""), file.toString());
    }

    /**
     * Reads what {@link #toPem} wrote.
     *
     * @param origin names the text in errors
     */
    public static Credentials parse(String pem, String origin) {
        try (var reader = new PemReader(new StringReader(pem.replaceAll("(?m)^\\h+", "")))) {
            List<PemObject> parts = new ArrayList<>();
            for (PemObject part = reader.readPemObject(); part != null; part = reader.readPemObject()) {
                parts.add(part);
            }
            if (!LAYOUTS.contains(parts.stream().map(PemObject::getType).toList())) {
                throw notCredentials(origin);
            }
            List<X509Certificate> authorities = new ArrayList<>();
            for (PemObject part : parts.subList(2, parts.size())) {
                authorities.add(certificate(part.getContent()));
            }
            var credentials = new Credentials(
                    KeyFactory.getInstance("EC")
                            .generatePrivate(
                                    new PKCS8EncodedKeySpec(parts.get(0).getContent())),
                    certificate(parts.get(1).getContent()),
                    authorities);
            credentials.certificate.verify(credentials.issuer().getPublicKey());
            credentials.certificate.checkValidity();
            credentials.requireOwnKey();
            return credentials;
        } catch (IOException | GeneralSecurityException | DecoderException e) {
            throw new SluiceException(origin + " cannot be used: " + e.getMessage(), e);
        }
    }

    /** With another's key, every handshake would fail and say nothing of the cause. */
    private void requireOwnKey() throws GeneralSecurityException {
        var signature = Signature.getInstance(Authority.SIGNATURE);
        signature.initSign(key);
        byte[] ofNothing = signature.sign();
        signature.initVerify(certificate.getPublicKey());
        if (!signature.verify(ofNothing)) {
            throw new GeneralSecurityException("the private key is not the certificate's");
        }
    }

    static X509Certificate certificate(byte[] der) throws CertificateException {
        return (X509Certificate)
                CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(der));
    }

    X509Certificate issuer() {
        return authorities.getFirst();
    }

    /** The same key, trusting its own authority and the other's. */
    public Credentials alsoTrusting(Credentials other) {
        return new Credentials(key, certificate, List.of(issuer(), other.issuer()));
    }

    /** The name that it was issued to. */
    public String name() {
        return certificate.getSubjectX500Principal().getName().replaceFirst("^CN=", "");
    }

    public Instant expiry() {
        return certificate.getNotAfter().toInstant();
    }

    /** It includes the private key. */
    public String toPem() {
        var text = new StringWriter();
        try (var writer = new PemWriter(text)) {
            writer.writeObject(new PemObject(KEY, key.getEncoded()));
            writer.writeObject(new PemObject(CERTIFICATE, certificate.getEncoded()));
            for (X509Certificate authority : authorities) {
                writer.writeObject(new PemObject(CERTIFICATE, authority.getEncoded()));
            }
        } catch (IOException | CertificateException e) {
            throw new IllegalStateException(e);
        }
        return text.toString();
    }

    /** Makes a new file, which only its owner can ever have read. */
    void write(Path file) throws IOException {
        Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        Files.writeString(file, toPem());
    }

    private static SluiceException notCredentials(String origin) {
        return new SluiceException(
                origin + " is not a file from 'sluice cluster init', which holds a private key and two certificates");
    }
}
