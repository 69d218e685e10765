/* An actor with an array of things that hold timers.  Its task needs C++20. */
#pragma once

#include "CoreMinimal.h"
#include "Engine/World.h"
#include "GameFramework/Actor.h"
#include "TimerSubsystem.h"

#include "Torch.generated.h"

/* No member of this may be moved by copying its bytes. */
struct FFlame {
	gamesched::clock_ref Time;
	gamesched::timer Fuse;
	gamesched::event<> Lit;
	gamesched::task Life;
};

UCLASS()
class ATorch : public AActor
{
	GENERATED_BODY()

public:
	void Light()
	{
		FFlame &Flame = *Flames[Flames.Add(MakeUnique<FFlame>())];

		Flame.Time = GetWorld()->GetSubsystem<UTimerSubsystem>()->Loop.game();
		Flame.Fuse.after(Flame.Time, std::chrono::seconds(1),
				 [&Flame] { Flame.Lit.fire(); });
		Flame.Life = Burn(Flame);
	}

	/* The destructor would wait for the collector, and the timers would run until then. */
	void EndPlay(const EEndPlayReason::Type Reason) override
	{
		Flames.Empty();
		Super::EndPlay(Reason);
	}

	int Burnt = 0;

private:
	gamesched::task Burn(FFlame &Flame)
	{
		co_await Flame.Lit;
		co_await Flame.Time.wait(std::chrono::seconds(1));
		Burnt++;
	}

	TArray<TUniquePtr<FFlame>>
		Flames; /* pointers, since a TArray moves its elements by bytes */
};
