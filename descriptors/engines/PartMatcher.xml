<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>cas_components.alignment.part_matcher.PartMatcher</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>PartMatcher</name>
    <description>Computes how much of each part of a target the answer covers, and the share of the part's points that it earns.

A word that the answer has only under a negation earns nothing, unless the target negates it too.</description>
    <configurationParameters>
      <configurationParameter>
        <name>demand</name>
        <description>For full credit, the weight of the matched words must reach this value times the square root of the part's weight. A part of one word thus requires that word, and a long part only some of its words.</description>
        <type>Float</type>
        <multiValued>false</multiValued>
        <mandatory>false</mandatory>
      </configurationParameter>
    </configurationParameters>
    <configurationParameterSettings>
      <nameValuePair>
        <name>demand</name>
        <value>
          <float>0.55</float>
        </value>
      </nameValuePair>
    </configurationParameterSettings>
    <typeSystemDescription>
      <imports>
        <import name="cas_pipeline.typesystem.assessment"/>
        <import name="cas_pipeline.typesystem.dkpro"/>
        <import name="cas_pipeline.typesystem.lexicon"/>
        <import name="cas_pipeline.typesystem.meaning"/>
      </imports>
    </typeSystemDescription>
    <capabilities>
      <capability>
        <inputs>
          <type>cas_pipeline.type.Coverage</type>
          <type>cas_pipeline.type.TargetPart</type>
          <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
          <type>cas_pipeline.type.WordWeights</type>
          <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:pos</feature>
          <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:lemma</feature>
        </inputs>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.PartMatch</type>
        </outputs>
        <inputSofas>
          <sofaName>target</sofaName>
        </inputSofas>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
</analysisEngineDescription>
