using System.Reflection;
using Microsoft.VisualStudio.TestPlatform.ObjectModel;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Adapter;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Logging;

// Each static method of Sums is a test, which gives true to pass, false to fail and null to be skipped.
[FileExtension(".dll"), DefaultExecutorUri(Id), ExtensionUri(Id)]
public class Adapter : ITestDiscoverer, ITestExecutor
{
    const string Id = "executor://sums";

    public void RunTests(IEnumerable<string> sources, IRunContext context, IFrameworkHandle handle)
    {
        foreach (var method in typeof(Sums).GetMethods(BindingFlags.Public | BindingFlags.Static))
        {
            var passed = (bool?)method.Invoke(null, null);
            handle.RecordResult(new TestResult(new TestCase($"Sums.{method.Name}", new Uri(Id), sources.First()))
            {
                Outcome = passed switch { true => TestOutcome.Passed, false => TestOutcome.Failed, null => TestOutcome.Skipped },
                ErrorMessage = passed == false ? "The sum is wrong." : null,
                Duration = TimeSpan.FromMilliseconds(2),
            });
        }
    }

    public void DiscoverTests(IEnumerable<string> sources, IDiscoveryContext context, IMessageLogger logger, ITestCaseDiscoverySink sink) { }
    public void RunTests(IEnumerable<TestCase> tests, IRunContext context, IFrameworkHandle handle) { }
    public void Cancel() { }
}
