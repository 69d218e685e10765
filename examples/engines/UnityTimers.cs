// Unity keeps time.  Add this to one object in the scene, with the binding of ../csharp.
#nullable enable
using GameSched;
using UnityEngine;

[DefaultExecutionOrder(-1000)] // so that other scripts count their delays from this frame
public sealed class UnityTimers : MonoBehaviour {
	public Scheduler Scheduler { get; private set; } = null!;

	void Awake() => Scheduler = new Scheduler();
	void Start() => Scheduler.Follow(Time.timeAsDouble); // which is undefined in Awake
	void FixedUpdate() => Scheduler.FixedUpdate(Time.timeAsDouble);
	void Update() => Scheduler.Update(Time.timeAsDouble, Time.unscaledDeltaTime);
	void OnDestroy() => Scheduler.Dispose();
}
