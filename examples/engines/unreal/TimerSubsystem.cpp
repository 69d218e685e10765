#include "TimerSubsystem.h"
#include "Engine/World.h"

/* This time is dilated, and stops in a pause. */
static sched_time ReadWorld(sched_source *Source)
{
	return sched_time_from_seconds(static_cast<FWorldTime *>(Source)->World->GetTimeSeconds());
}

void UTimerSubsystem::Initialize(FSubsystemCollectionBase &Collection)
{
	Super::Initialize(Collection);
	Source.now = ReadWorld;
	Source.World = GetWorld();
	RealTime = sched_time_from_seconds(GetWorld()->GetRealTimeSeconds());
	sched_loop_set_source(Loop.c(), &Source);
}

void UTimerSubsystem::Deinitialize()
{
	sched_loop_set_source(Loop.c(), nullptr);
	Super::Deinitialize();
}

/* Unreal has no fixed steps on the game thread, so each frame of play is one. */
void UTimerSubsystem::Tick(float DeltaTime)
{
	sched_time Now = sched_time_from_seconds(GetWorld()->GetRealTimeSeconds());

	Super::Tick(DeltaTime);
	Loop.advance(gamesched::flicks(Now > RealTime ? Now - RealTime : 0));
	RealTime = Now;
	if (!GetWorld()->IsPaused())
		Loop.run(SCHED_FIXED);
	Loop.run(SCHED_UPDATE);
}

bool UTimerSubsystem::IsTickableWhenPaused() const
{
	return true;
}

TStatId UTimerSubsystem::GetStatId() const
{
	RETURN_QUICK_DECLARE_CYCLE_STAT(UTimerSubsystem, STATGROUP_Tickables);
}
