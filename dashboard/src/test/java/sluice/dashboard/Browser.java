package sluice.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.junit.jupiter.api.function.Executable;
import org.openqa.selenium.By;
import org.openqa.selenium.ElementNotInteractableException;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium. Without chromedriver on the PATH a test is skipped, except in CI. */
public final class Browser implements AutoCloseable {
    /** A name for loopback that the browser treats as another machine's: its pages are no secure context. */
    static final String ELSEWHERE = "sluice.example";

    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private final ChromeDriver driver;

    public Browser() {
        assumeTrue(program("chromedriver").isPresent() || "true".equals(System.getenv("CI")), "no chromedriver");
        var options = new ChromeOptions()
                .addArguments(
                        "--headless",
                        "--window-size=1366,900",
                        "--disable-gpu",
                        "--no-proxy-server",
                        "--host-resolver-rules=MAP " + ELSEWHERE + " 127.0.0.1",
                        "--disable-dev-shm-usage",
                        "--disable-background-networking",
                        "--disable-component-update");
        program("chromium").ifPresent(options::setBinary);
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(program("chromedriver").orElseThrow())
                        .withTimeout(PATIENCE)
                        .build(),
                options);
    }

    /** From the next page on, timers of up to 5 s run five times as fast, so that a test waits less for each poll. */
    public Browser hurried() {
        driver.executeCdpCommand("Page.addScriptToEvaluateOnNewDocument", Map.of("source", """
                const usual = setTimeout;
                window.setTimeout = (action, millis) => usual(action, millis <= 5000 ? millis / 5 : millis);
                """));
        return this;
    }

    /** Repeats some assertions until they hold. */
    public static void eventually(Executable assertions) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (true) {
            try {
                assertions.execute();
                return;
            } catch (AssertionError | StaleElementReferenceException | ElementNotInteractableException e) {
                if (System.nanoTime() - deadline > 0) {
                    throw e;
                }
                LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
            } catch (Throwable e) {
                throw new IllegalStateException(e);
            }
        }
    }

    public void open(URI page, String view) {
        driver.get(page + "#/" + view);
    }

    public void resize(int width, int height) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    }

    public void reload() {
        driver.navigate().refresh();
    }

    public Object run(String script, Object... arguments) {
        return driver.executeScript(script, arguments);
    }

    /** The text of each element that matches, now. */
    public List<String> texts(String selector) {
        var texts =
                (List<?>) run("return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector);
        return texts.stream().map(String::valueOf).toList();
    }

    /** Waits until one element that matches has all these parts in its text. */
    public void see(String selector, String... parts) {
        eventually(() -> assertThat(texts(selector))
                .as(selector)
                .anySatisfy(text -> assertThat(text).contains(parts)));
    }

    public void seeCount(String selector, int count) {
        eventually(() -> assertThat(texts(selector)).as(selector).hasSize(count));
    }

    /** Waits until a script's expression has this value. */
    public void expect(String expression, Object value) {
        eventually(() -> assertThat(run("return " + expression)).as(expression).isEqualTo(value));
    }

    /** Waits for an element, and gives it these keys. Everything on the page can be worked so. */
    public void press(String selector, CharSequence... keys) {
        eventually(() -> {
            List<WebElement> found = driver.findElements(By.cssSelector(selector));
            assertThat(found).as(selector).isNotEmpty();
            found.getFirst().sendKeys(keys);
        });
    }

    /** Script errors and breaches of the page's security policy, without the requests that merely failed. */
    public List<String> errors() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .filter(entry -> entry.getLevel().equals(Level.SEVERE))
                .map(LogEntry::getMessage)
                .filter(message -> !message.contains("Failed to load resource"))
                .toList();
    }

    @Override
    public void close() {
        driver.quit();
    }

    private static Optional<File> program(String name) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                .map(folder -> new File(folder, name))
                .filter(File::canExecute)
                .findFirst();
    }
}
